"""The index of a batch, and the ways from one page to another and back."""

from module_page import find, selected

FILES = "#index tbody td:first-child"
LABELS = "[$('#entry').value, $('#step').value, $('#summary').textContent]"


def follow(page, text):
    page.assert_quiet()
    page.events.clear()
    page.click("tbody a", text)
    page.wait_for_load()


def test_index_sorts(page):
    page.open("pages/index.html")
    assert page.texts(FILES)[:3] == ["<b>#1 ?.spvasm", "bad.spvasm", "both.spvasm"]
    for column, first in [("bytes", "busy.spv"), ("bytes", "bad.spvasm"),
                          ("warnings", "<b>#1 ?.spvasm"), ("stage", "bad.spvasm"),
                          ("stage", "both.spvasm")]:
        page.click(f"#by-{column}")
        assert page.texts(FILES)[0] == first, column
    follow(page, "#1")
    assert page.eval("document.title") == "<b>#1 ?.spvasm"


def test_index_keeps_its_order_and_filter(page):
    page.open("pages/index.html")
    page.click("#by-bytes")
    page.click("#search")
    page.press(*"frag")
    assert page.texts(FILES) == ["busy.spv", "lighting.spv", "lines.spv", "both.spvasm"]
    before = page.texts(FILES)
    follow(page, "lines.spv")
    page.go(-1)
    assert page.texts(FILES) == before
    assert page.eval("$('#search').value") == "frag"
    assert page.texts("[aria-sort=descending]") == ["Size in bytes"]


def test_failed_module(page):
    page.open("pages/index.html")
    (row,) = [row for row in page.texts("#index tr") if row.startswith("refused.spvasm")]
    _, size, _, warnings = row.split()[:4]
    assert int(size) > 400 and warnings == "1"
    assert "bad.spvasm 11 0 0" in " ".join(page.texts("#index tr"))
    follow(page, "refused.spvasm")
    assert "OpStore" in selected(page, "spirv")
    assert "%77" in page.texts("#note")[0]
    page.click("nav button", "Errors")
    assert len(page.texts("#warnings li")) == 2


def test_pipelines(page):
    page.open("pages/index.html")
    assert page.texts("#pipelines tbody tr") == [
        "a.pipeline.json graphics vertex main both.spvasm "
        "fragment main both.spvasm --spec=3=hex:07000000"]
    follow(page, "fragment main")
    assert page.eval(LABELS)[0] == "fragment main"


def test_address_names_the_selection(page):
    page.open("pages/both.spvasm.html")
    page.eval("$('#entry').focus()")
    page.press("ArrowDown", "]")
    find(page, "@store_output")
    before = page.eval(LABELS), selected(page, "ir")
    assert before[0][0] == "fragment main" and not before[0][1].startswith("0.")
    page.visit(page.eval("location.href"))
    assert (page.eval(LABELS), selected(page, "ir")) == before


def test_back_and_forward(page):
    page.open("pages/index.html")
    follow(page, "both.spvasm")
    page.eval("$('#entry').focus()")
    page.press("ArrowDown", "]")
    before = page.eval(LABELS), page.texts("#ir .row")
    assert "shader fragment main" in " ".join(before[1])
    page.go(-1)
    page.go(1)
    assert (page.eval(LABELS), page.texts("#ir .row")) == before
