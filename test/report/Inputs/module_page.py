"""Reads a module's page as a reader would."""

import subprocess

ATTACK = "</script><img src=x onerror=\"document.title='hacked'\">"


def selected(page, pane):
    (text,) = page.texts(f"#{pane} [aria-selected=true]")
    return text


def find(page, text):
    page.press("/", *text, "Enter", "Escape")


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
    while page.texts("#next[aria-disabled=false]"):
        page.press("]")
        step = page.eval(rows)
        assert [text for kind, text in step if kind != "added"] == before
        before = [text for kind, text in step if kind != "removed"]
        removed += [text for kind, text in step if kind == "removed"]
    assert any("call " in text for text in removed)
    final = subprocess.check_output(["spirnir", "--passes=backend", "in/lighting.spv"], text=True)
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


def test_large_module_draws_what_is_in_view_and_copies_all(page):
    with open("in/<b>#1 ?.spvasm", encoding="utf-8") as file:
        head, tail = file.read().split("OpStore")
    sums = "".join(f"%v{i} = OpIAdd %int %value %value\n" for i in range(53000))
    module = f"{head}{sums}OpStore{tail}"
    subprocess.run(["spirnir", "--emit=html", "-o", "large.html", "-"], text=True, check=True,
                   input=module)
    page.open("large.html")
    page.press("End", "ArrowUp")
    assert "store_deref" in " ".join(page.texts("#ir .row"))
    assert page.eval("document.querySelectorAll('.row').length") < 200

    page.command("a", "selectAll")
    page.eval("ir.view.scrollTop = 5000")
    page.settle()
    assert "iadd" in page.eval("`${getSelection()}`")
    page.command("c", "copy")
    page.eval("document.onpaste = (event) => !(self.pasted = event.clipboardData.getData('text'))")
    page.press("/")
    page.command("v", "paste")
    assert page.eval("pasted") == subprocess.check_output(["spirnir", "-"], text=True, input=module)


def test_line_directives(page):
    page.open("pages/lines.spv.html")
    for code, op, instruction in [("x * 3", "OpFMul", "fmul"), ("x / 5", "OpFDiv", "fdiv"),
                                  ("v - 7", "OpFSub", "fsub"), ("v + 9", "OpFAdd", "fadd")]:
        page.click("#source .row", code)
        ops = " ".join(page.texts("#spirv .lit"))
        assert [each for each in ("OpFMul", "OpFDiv", "OpFSub", "OpFAdd") if each in ops] == [op]
        assert any(instruction in row for row in page.texts("#ir .lit"))
        page.click("#ir .lit", instruction)
        assert [code in row for row in page.texts("#source .lit")] == [True]
    assert page.texts("#note") == ["other.glsl:500"]


def test_every_use_can_be_reached(page):
    page.open("pages/busy.spv.html")
    find(page, "&gain")
    assert "150 uses" in page.texts("#mentions")[0]
    page.click("#mentions button", "50 more")
    page.press(*["Tab"] * 49, "Enter")
    last = page.eval("ir.rows.findLastIndex(row => row.text.endsWith('&gain')) + 1")
    assert selected(page, "ir").startswith(f"{last} ")
    assert page.texts(":focus") == [str(last)]


def test_search_scrolls_along_a_line(page):
    page.open("pages/busy.spv.html")
    page.click("#source .row")
    find(page, "NEEDLE.")
    places = []
    for _ in range(2):
        assert page.texts("mark") == ["needle."]
        assert page.eval("""(() => {
            const mark = $("mark"), box = mark.getBoundingClientRect();
            return document.elementFromPoint(box.right - 1, box.top + 2) === mark;
        })()""")
        places.append(page.eval("source.view.scrollLeft"))
        page.press("/", "Enter", "Escape")
    assert 0 < places[0] < places[1]


def test_selection_follows_the_passes(page):
    page.open("pages/lighting.spv.html")
    find(page, "= flt")
    first = selected(page, "ir").split(" ", 1)[1]
    value = first.split()[1]
    while page.texts("#next[aria-disabled=false]"):
        page.press("]")
        assert f"{value} = flt" in selected(page, "ir") and selected(page, "ir")[0] != "−"
    assert not selected(page, "ir").endswith(first), "no pass changed its sources"

    page.open("pages/lighting.spv.html")
    find(page, "call ")
    call = selected(page, "ir")
    page.press(*"]" * 4)
    assert "Removed by pass" in page.texts("#note")[0]
    assert "inline_functions" in page.texts("#note")[0]
    page.press(*"[" * 4)
    assert selected(page, "ir") == call


def test_errors_are_marked_in_place(page):
    page.open("kept.html")
    assert "OpTypeFloat 24" in selected(page, "spirv")
    page.click("#spirv .refused", "OpFAdd")
    (row,) = page.texts("#ir .lit.refused")
    assert "= undef ✖" in row
    assert any("fmul" in row for row in page.texts("#ir .row"))
