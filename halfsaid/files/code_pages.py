"""The encodings in which Windows and the Mac saved text before Unicode, by the user's locale."""

import locale
import os
import re
import sys

_WESTERN = ("cp1252", "mac-roman")
# Where chardet knows no Mac code page for a script, the Windows one stands alone.
_LOCALES = {
    ("cp1250", "mac-latin2"): "bs cs hr hu pl ro sk sl sq sr_latn",
    ("cp1251", "mac-cyrillic"): "be bg kk ky mk mn ru sr tt uk",
    ("cp1252", "mac-iceland"): "fo is",
    ("cp1253", "mac-greek"): "el",
    ("cp1254", "mac-turkish"): "az tr",
    ("cp1255",): "he",
    ("cp1256",): "ar fa ur",
    ("cp1257", "mac-latin2"): "et lt lv",
    ("cp1258",): "vi",
    ("cp874",): "th",
    ("cp932",): "ja",
    ("cp949",): "ko",
    ("gb18030",): "zh",
    ("big5hkscs",): "zh_hk zh_mo zh_tw",
}
_BY_LOCALE = {name: pages for pages, names in _LOCALES.items() for name in names.split()}


def code_pages() -> tuple[str, ...]:
    name = _locale_name().lower()
    language = name.partition("_")[0]
    return _BY_LOCALE.get(name) or _BY_LOCALE.get(language, _WESTERN)


def _locale_name() -> str:
    """Such as de_DE. `locale.getlocale` knows only those that are installed."""
    for variable in ("LC_ALL", "LC_CTYPE", "LANG"):
        if found := re.match(r"[a-z]{2,3}(_[A-Za-z]+)?\b", os.environ.get(variable, "")):
            return found[0]
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetSystemDefaultLCID(), "")
    return ""
