"""The one set of colours: figures, the style sheet and the report all take theirs from here."""

from dataclasses import asdict, dataclass
from typing import Any

FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif'

# Okabe and Ito's palette, which colour-blind readers can tell apart, on either background.
SERIES_COLOURS = ("#3b8fd9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#a39a1c")


@dataclass(frozen=True)
class Palette:
    page: str
    surface: str
    grid: str
    border: str
    muted: str
    text: str
    accent: str
    highlight: str
    negative: str
    positive: str
    good: str
    caution: str
    bad: str


PALETTES = {
    "light": Palette(
        page="#f4f5f8",
        surface="#ffffff",
        grid="#edeff4",
        border="#dde1e9",
        muted="#5c6678",
        text="#171d2b",
        accent="#2f5fdc",
        highlight="#e06a00",
        negative="#c2500a",
        positive="#1f4fc4",
        good="#0b7a55",
        caution="#9a5b00",
        bad="#c22b3a",
    ),
    "dark": Palette(
        page="#0d1017",
        surface="#161b25",
        grid="#212836",
        border="#2c3445",
        muted="#98a3b6",
        text="#e9edf5",
        accent="#76a4ff",
        highlight="#ffab47",
        negative="#ff9d4d",
        positive="#76a9ff",
        good="#4fd1a1",
        caution="#f0bd5e",
        bad="#ff8792",
    ),
}


@dataclass(frozen=True)
class Style:
    """How figures look: their theme, and larger type and lines for a projector or wide screen."""

    theme: str = "light"
    present: bool = False
    wide: bool = False

    @property
    def colours(self) -> Palette:
        return PALETTES[self.theme]

    @property
    def scale(self) -> float:
        if self.present:
            return 2.1 if self.wide else 1.5
        return 1.2 if self.wide else 1

    @property
    def template(self) -> dict[str, Any]:
        colours = self.colours
        axis = {
            "gridcolor": colours.grid,
            "linecolor": colours.border,
            "zeroline": False,
            "ticks": "",
            "ticklabelstandoff": 4,
            "title": {"standoff": 6, "font": {"size": 12 * self.scale}},
        }
        return {
            "layout": {
                "font": {"family": FONT, "size": 11 * self.scale, "color": colours.muted},
                "paper_bgcolor": colours.surface,
                "plot_bgcolor": colours.surface,
                "colorway": SERIES_COLOURS,
                "xaxis": axis,
                "yaxis": axis,
                "hovermode": "closest",
                "hoverlabel": {
                    "bgcolor": colours.text,
                    "bordercolor": colours.text,
                    "font": {"family": FONT, "color": colours.surface},
                },
                "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
                "modebar": {
                    "bgcolor": colours.surface,
                    "color": colours.muted,
                    "activecolor": colours.accent,
                },
            }
        }


PLAIN = Style()


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.3f})"


def css_variables() -> str:
    """Each palette as CSS variables, chosen by the root element's `data-theme`."""
    rules = [f":root{{--font:{FONT}}}"]
    for name, palette in PALETTES.items():
        selector = ":root" if name == PLAIN.theme else f":root[data-theme={name}]"
        colours = "".join(f"--{role}:{colour};" for role, colour in asdict(palette).items())
        rules.append(f"{selector}{{color-scheme:{name};{colours}}}")
    return "\n".join(rules)
