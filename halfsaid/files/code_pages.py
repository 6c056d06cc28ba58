"""Lists the code pages in which the user's old text files are likely to be, by their locale.

Code pages are the encodings in which Windows and the Mac saved text before Unicode.
"""

import locale
import os
import re
import sys

_WESTERN = ("cp1252", "mac-roman")
# Each key is a Windows code page and its Mac counterpart, if chardet (the library that guesses
# encodings) knows one. Each value lists the locales that use them.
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
    """The user's locale, such as de_DE. `locale.getlocale` knows only the installed ones."""
    for variable in ("LC_ALL", "LC_CTYPE", "LANG"):
        if found := re.match(r"[a-z]{2,3}(_[A-Za-z]+)?\b", os.environ.get(variable, "")):
            return found[0]
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetSystemDefaultLCID(), "")
    return ""
