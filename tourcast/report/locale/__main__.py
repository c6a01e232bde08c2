"""python -m tourcast.report.locale TOPIC [SOURCE ...]

Brings `tourcast/words/LANGUAGE/TOPIC.po` up to date: it gains an empty entry for each text that no catalogue
translates, and loses those of texts that are gone. With SOURCEs, only texts from files with such a name are added.
"""

import sys

from babel.messages import Catalog
from babel.messages.pofile import write_po

from tourcast.report.locale.catalogues import folder_of, read_catalogue, translations
from tourcast.report.locale.sources import wordings
from tourcast.spec.report import TRANSLATED

# Babel's own header has dates, which would change with every update.
_HEADER = """\
# Model-made, with no review by a native speaker.
msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plurals}\\n"

"""


def update(language: str, topic: str, sources: list[str]) -> int:
    file, known = folder_of(language) / f"{topic}.po", translations(language)
    old, new = read_catalogue(file) if file.exists() else Catalog(), Catalog(language)
    for each in wordings():
        key = (each.english, each.plural) if each.plural else each.english
        if each.english in known and each.english in old:
            new.add(key, old[each.english].string)
        elif each.english not in known and (not sources or any(name in each.source for name in sources)):
            new.add(key, ("",) * new.num_plurals if each.plural else "")
    file.parent.mkdir(exist_ok=True)
    with file.open("wb") as stream:
        stream.write(_HEADER.format(language=language, plurals=new.plural_forms).encode())
        for entry in new:
            entry.flags.clear()
        write_po(stream, new, width=0, omit_header=True)
    return sum(bool(entry.id) and (entry.id[0] if entry.pluralizable else entry.id) not in known for entry in new)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for code in TRANSLATED:
        print(f"{folder_of(code) / sys.argv[1]}.po: {update(code, sys.argv[1], sys.argv[2:])} to translate")
