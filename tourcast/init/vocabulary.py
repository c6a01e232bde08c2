"""What the name of a column, or a label, suggests about its role. Only `init` relies on such hints."""

import re
from enum import Enum, auto

from tourcast.reading.cells.labels import TOTAL_WORDS, words
from tourcast.reading.cells.period_text import MONTH_WORDS, QUARTER_WORDS, YEAR_WORDS

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_BREAKDOWN = re.compile(r"(?i)(?<=\w)[ _,]+(by|nach|seg[uú]n|selon)[ _].*")  # as in "visitors by length of stay"


class Quantity(Enum):
    VISITS = auto()
    NIGHTS = auto()
    MONEY = auto()
    AVERAGE = auto()
    UNKNOWN = auto()


_INTEREST = {Quantity.VISITS: 8, Quantity.NIGHTS: 5, Quantity.MONEY: 2, Quantity.AVERAGE: 1, Quantity.UNKNOWN: 0}


class Hint:
    """Whole words, in a name that is stripped of case, accents and punctuation."""

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(rf"\b(?:{pattern})\b")

    def __call__(self, name: str) -> bool:
        return bool(self._pattern.search(words(name)) or self._pattern.search(words(_CAMEL_CASE.sub(" ", name))))


is_value = Hint(r"^obs value|^(value|valeur|valor|valore|wert|waarde|deger|count|number)$")
is_demand = Hint(
    r"touris(t|te|ten)s?|turist\w*|visit(or|eur|ante)?s?|arriv\w+|viajer\w+|llegadas|ankunfte|ziyaretci\w*|"
    r"guests?|gaste|trips?|passengers?|السياح|الزوار|訪日外客数"
)
is_stay = Hint(r"nights?|nuitees|pernoctaciones|ubernachtungen|presenze|dormidas|geceleme|overnight\w*")
is_money = Hint(
    r"spend\w*|receipts?|revenues?|expenditures?|profit|gastos?|ingresos|depenses|gelir\w*|prices?|cost|"
    r"income|earnings|recettes|einnahmen|ausgaben|spesa|harcama\w*|الإنفاق"
)
is_rate = Hint(r"occupancy|ocupacion|occupation|auslastung|doluluk|rate|ratio|percent\w*|share")
# In Spanish, French and German, "per" is also "by", as in "viajeros por provincia".
is_average = Hint(
    r"average|avg|mean|length of stay|duration|adr|revpar|alos|price|(estancia|gasto|precio) medi[oa]|promedio|"
    r"moyen(ne)?|duree|durchschnitt\w*|\w*dauer|ortalama|(kisi|gece) basi(na)?|متوسط|"
    r"(per|por|par|pro|je) "
    r"(capita|head|person\w*|visit\w*|t(ou|u)rist\w*|guest|gast|trip|arrival|stay|night|nuit\w*|room)"
)
is_change = Hint(r"changes?|growth|yoy|variacion?|variation|evolution|veranderung\w*|degisim|伸率|tva|pch")
is_whole = Hint(rf"all|{TOTAL_WORDS}")
is_period = Hint(rf"period[eo]?|time|date|datum|fecha|zeit|tarih|donem|tid|{YEAR_WORDS}|{QUARTER_WORDS}|{MONTH_WORDS}")
is_other_period = Hint(
    r"^(days?|dia|jour|tag|gun|(iso )?weeks?|semana|semaine|woche|hafta|semest(er|re)|half( year)?|halbjahr)$"
)
is_observation = Hint(r"^obs value")
is_unit = Hint(r"^(units?|uom|unit measure|units? of measure\w*|unidad\w*|unite|einheit|birim)( .*)?$")
is_adjustment = Hint(r"^(s adj|tsest)|adjustment|seasonal\w*")
is_unadjusted = Hint(r"original|unadjusted|nsa|^n$|^n |(not|neither|non) seasonally|raw|brute?s?")
is_scale = Hint(r"^unit mult|^scalar id$")
is_count = Hint(r"nr|number|numero|nombre|anzahl|count|persons?|ps|ths|thousands?")
is_relative = Hint(r"pch?|pp|pt|rt|p ?t?hab|per|index|ix|i\d\d")
names_measures = Hint(
    r"variables?|indicators?|indicador\w*|indicateurs?|indic|measures?|medidas?|metrics?|statistics?|contents|"
    r"units?|uom"
)
is_code = Hint(r"codes?|codigo|cod|id|iso\d?|idbank|dguid|vector|coordinate|no|rank")
is_remark = Hint(r"flags?|status|(foot)?notes?|notas?|comments?|symbol|estado|conf|decimals|terminated|updated?|source")


def quantity(name: str) -> Quantity:
    """What a name says is counted. The first hint wins, so that "tourists' spending" is money."""
    name = _BREAKDOWN.sub("", name)
    hints = (
        (is_average, Quantity.AVERAGE),
        (is_money, Quantity.MONEY),
        (is_rate, Quantity.AVERAGE),
        (is_demand, Quantity.VISITS),
        (is_stay, Quantity.NIGHTS),
    )
    return next((kind for hint, kind in hints if hint(name)), Quantity.UNKNOWN)


def interest(name: str) -> int:
    """How likely a measure is to be the one to forecast. Above 0 if it is named like a measure at all."""
    if is_change(name):
        return -1
    score = 12 if is_value(name) else _INTEREST[quantity(name)]
    return score + (score > 0 and is_whole(name))
