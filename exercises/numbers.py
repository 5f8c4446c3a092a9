"""Rounding numbers, and writing them in each language."""

import math
import re
from typing import Any

# Floating-point noise, as a share of the last digit kept: 2.675 is a tie, though its float lies just below.
NOISE = 1e-7

LARGEST = 1e290  # Larger numbers would overflow on the way to being rounded.

THIN_SPACE = "\u202f"
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_THOUSANDS = re.compile(r"(?<![.\d])\d{5,}")


def round_to(x: Any, decimals: int, *, up_from: float = 0.5 - NOISE) -> Any:
    """A float or an array, rounded away from zero from the fraction `up_from` of the last digit on."""
    scale = 10.0 ** abs(decimals)
    units = (abs(x) * scale if decimals >= 0 else abs(x) / scale) + (1 - up_from)
    whole = units // 1 * (1 - 2 * (x < 0))
    return (whole / scale if decimals >= 0 else whole * scale) + 0.0


def decimals_for(x: float, significant: int) -> int:
    """The decimal place of the last of so many significant figures."""
    return min(significant - 1 - math.floor(math.log10(abs(x)) + 1e-12), 300) if x else significant - 1


def fixed(x: float, decimals: int) -> str:
    """With a decimal point and exactly so many decimals."""
    return f"{round_to(x, decimals) if abs(x) < 1e15 else x:.{max(decimals, 0)}f}"


def figures(x: float, significant: int) -> str:
    """With a decimal point and exactly so many significant figures."""
    x = round_to(x, decimals_for(x, significant))
    if x and not 1e-4 <= abs(x) < 1e12:
        return f"{x:.{significant - 1}e}"
    return fixed(x, decimals_for(x, significant))


def trimmed(x: float, significant: int = 12) -> str:
    """With a decimal point and at most so many significant figures; whole digits are never dropped."""
    if 10 ** (significant - 1) <= abs(x) < 1e15:
        return fixed(x, 0)
    mantissa, mark, exponent = figures(x, significant).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent


def uses_comma(language: str) -> bool:
    return not language.startswith("en")


def _grouped(digits: str, space: str) -> str:
    return _THOUSANDS.sub(lambda match: f"{int(match[0]):,}".replace(",", space), digits)


def localised(number: str, language: str) -> str:
    """A number written by the functions above, as a reader of `language` expects it."""
    mantissa, _, exponent = number.partition("e")
    text = _grouped(mantissa, THIN_SPACE).replace("-", "−")
    if uses_comma(language):
        text = text.replace(".", ",")
    return f"{text} × 10{str(int(exponent)).translate(_SUPERSCRIPT)}" if exponent else text


def tex_number(number: str) -> str:
    """The same as LaTeX. Its decimal point is localised when it is typeset."""
    mantissa, _, exponent = number.partition("e")
    tex = _grouped(mantissa, r"\,")
    return rf"{tex} \times 10^{{{int(exponent)}}}" if exponent else tex
