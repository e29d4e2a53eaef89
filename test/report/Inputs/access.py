"""Narrow windows, the keyboard alone, and contrast."""

from module_page import find

# The controls and panes that lie outside the window or are cut off, once they are scrolled to.
CUT_OFF = """[...document.querySelectorAll("button, select, input, a, h1, .pane, #summary, .keys")]
  .filter((node) => {
    if (!node.checkVisibility()) return false;
    node.scrollIntoView({ block: "nearest", inline: "nearest" });
    const box = node.getClientRects()[0], y = box.top + box.height / 2;
    const isHit = (x) => node.contains(document.elementFromPoint(x, y));
    const isCramped = node.matches(".pane") && (box.width < 300 || box.height < 80);
    return isCramped || !isHit(box.left + 3) || !isHit(box.right - 3);
  }).map((node) => node.id || node.ariaLabel || node.textContent)"""

# The least contrast, as WCAG defines it, between a piece of text of a row and the row.
CONTRAST = """(() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((byte) => byte / 255)
      .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const pieces = document.querySelectorAll(":is(.removed, .added, .lit, [aria-selected=true]) > *");
  return Math.min(...[...pieces].map((piece) => {
    const { color, opacity } = getComputedStyle(piece);
    const ratio = luminance(color) / luminance(getComputedStyle(piece.parentNode).backgroundColor);
    return opacity < 1 ? 0 : Math.max(ratio, 1 / ratio);
  }));
})()"""

FOCUS = """[document.activeElement.id || document.activeElement.ariaLabel,
           getComputedStyle(document.activeElement).outlineStyle]"""


def test_narrow_windows(page):
    for width in 960, 820, 390:
        page.resize(width, 700)
        page.open("pages/lighting.spv.html")
        page.press("]", "c")
        for view in "Code", "Interface":
            page.click("nav button", view)
            page.settle()
            assert page.eval(CUT_OFF) == [], (width, view)
            assert page.eval("document.documentElement.scrollWidth") <= width
        page.open("pages/index.html")
        assert page.eval(CUT_OFF) == [], width
        assert page.eval("document.documentElement.scrollWidth") <= width
    page.resize(1400, 800)


def test_focus_stays_put_and_shows(page):
    page.open("pages/lighting.spv.html")
    assert page.eval(FOCUS) == ["IR", "solid"]
    for button in "next", "previous":
        while page.eval(FOCUS)[0] != button:
            page.press("Tab")
            assert page.eval("document.activeElement === document.body") or \
                page.eval(FOCUS)[1] == "solid"
        page.press(*["Enter"] * page.eval("shown.shader.steps.length"))
        page.settle()
        assert page.eval(FOCUS) == [button, "solid"]

    # A pass takes away the list of uses that has the focus.
    page.click("#ir .row")
    find(page, "= flt")
    page.press("Tab", "]")
    assert page.eval(FOCUS) == ["IR", "solid"]


def test_changed_lines_are_legible(page):
    page.open("pages/lighting.spv.html")
    page.press("]", "]", "c")
    assert page.texts(".removed")
    for scheme in "dark", "light":
        page.prefer(scheme)
        assert page.eval(CONTRAST) >= 4.5, scheme
