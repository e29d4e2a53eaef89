"""Uses the pages in pages/ as a reader would."""

import subprocess

from browser import browser

ATTACK = "</script><img src=x onerror=\"document.title='hacked'\">"


def selected(page, pane):
    (text,) = page.texts(f"#{pane} [aria-selected=true]")
    return text


def find(page, text):
    page.press("/")
    page.eval("document.querySelector('#search').select()")
    page.press(*text, "Enter", "Escape")


def test_panes_are_linked(page):
    page.open("pages/lighting.spv.html")
    page.click("#source .row", "base.a < 0.5")
    assert any("OpFOrdLessThan" in row for row in page.texts("#spirv .lit"))
    assert any("flt" in row for row in page.texts("#ir .lit"))
    page.click("#ir .row", "= tex")
    assert ["OpImageSampleImplicitLod" in row for row in page.texts("#spirv .lit")] == [True]
    assert page.texts("#source .lit") == ["19 vec4 base = texture(albedo, uv);"]


def test_keyboard_follows_a_value(page):
    page.open("pages/lighting.spv.html")
    find(page, "= flt")
    comparison = selected(page, "ir")
    page.press("ArrowRight")
    value = page.texts("#inspector .value")[0]
    assert f"flt {value}" in comparison
    page.press("d")
    assert f"{value} = " in selected(page, "ir")
    assert page.texts("#ir .definition") == [value]
    page.press("u")
    assert selected(page, "ir") == comparison
    page.press("Home", "ArrowDown", "ArrowDown")
    assert selected(page, "ir").endswith("shader fragment main")


def test_passes_show_their_changes(page):
    page.open("pages/lighting.spv.html")
    rows = "ir.rows.map(row => [row.kind ?? '', row.text])"
    before, removed = [text for _, text in page.eval(rows)], []
    while not page.eval("document.querySelector('#next').disabled"):
        page.press("]")
        step = page.eval(rows)
        assert [text for kind, text in step if kind != "added"] == before
        before = [text for kind, text in step if kind != "removed"]
        removed += [text for kind, text in step if kind == "removed"]
    assert any("call " in text for text in removed)
    final = subprocess.check_output(["spirnir", "--passes=driver", "in/lighting.spv"], text=True)
    assert len(before) == len(final.splitlines())
    page.press("c")
    assert selected(page, "ir")[0] in "+−"


def test_interface(page):
    page.open("pages/lighting.spv.html")
    page.click("nav button", "Interface")
    assert page.texts("#interface section:first-child tr")[1:] == [
        "0 normal vec3", "1 uv vec2 fog float", "2", "3 count int · flat"]
    assert page.eval("[...document.querySelector('.grid').rows[2].cells].map(c => c.colSpan)") == [
        1, 2, 1, 1]
    assert page.texts("#interface section:last-child tr")[1:] == [
        "0 1 uniform albedo sampled_image<float, dim=2D>", "1 0 ubo lights Lights"]


def test_light_and_dark(page):
    page.open("pages/lighting.spv.html")
    for scheme, paper in ("dark", "rgb(20, 23, 31)"), ("light", "rgb(255, 255, 255)"):
        page.prefer(scheme)
        assert page.eval("getComputedStyle(document.body).backgroundColor") == paper


def test_names_stay_text(page):
    page.open("pages/<b>#1 ?.spvasm.html")
    assert page.texts("#source .row")[-1].endswith(ATTACK)
    page.click("#ir .row", "store_deref")
    page.click("nav button", "Interface")
    assert page.texts(".taken") == [f"{ATTACK} int"]
    page.click("nav button", "Warnings")
    assert "VertexId" in page.texts("#warnings li")[0]
    page.click("#warnings button")
    assert page.texts("#spirv [aria-selected=true]")
    assert page.eval("[document.title, document.images.length]") == ["<b>#1 ?.spvasm", 0]


def test_large_module_draws_only_what_is_in_view(page):
    with open("in/<b>#1 ?.spvasm", encoding="utf-8") as file:
        head, tail = file.read().split("OpStore")
    sums = "".join(f"%v{i} = OpIAdd %int %value %value\n" for i in range(53000))
    subprocess.run(["spirnir", "--emit=html", "-o", "large.html", "-"], text=True, check=True,
                   input=f"{head}{sums}OpStore{tail}")
    page.open("large.html")
    page.press("End", "ArrowUp")
    assert "store_deref" in " ".join(page.texts("#ir .row"))
    assert page.eval("document.querySelectorAll('.row').length") < 200


def test_index(page):
    page.open("pages/index.html")
    files = "tbody td:first-child"
    assert page.texts(files) == ["<b>#1 ?.spvasm", "bad.spvasm", "lighting.spv"]
    for column, first in [("bytes", "lighting.spv"), ("bytes", "bad.spvasm"),
                          ("warnings", "<b>#1 ?.spvasm"), ("stage", "bad.spvasm"),
                          ("stage", "<b>#1 ?.spvasm")]:
        page.click(f"#by-{column}")
        assert page.texts(files)[0] == first, column
    page.assert_quiet()
    page.events.clear()
    page.click("tbody a", "#1")
    page.wait_for_load()
    assert page.eval("document.title") == "<b>#1 ?.spvasm"


with browser() as opened:
    for name, test in list(globals().items()):
        if name.startswith("test_"):
            print(name, flush=True)
            test(opened)
            opened.assert_quiet()
