"""Every message that the code names is in a catalogue, with the parameters that its words need."""

import ast
import re
import string

import pytest
from support import ROOT

from tourcast import Notice
from tourcast.core.messages import Message, catalogue, entry
from tourcast.engine.packing import pack, unpack

SOURCE = [file.read_text(encoding="utf-8") for file in (ROOT / "tourcast").rglob("*.py")]
MAKERS = {
    "Problem.of": ("problems.", 0),
    "Invalid": ("problems.", 0),
    "file_fault": ("problems.", 1),
    "Notice.of": ("notices.", 0),
    "notice_for": ("notices.", 2),
    "Message": ("", 0),
}


def calls():
    for node in (node for text in SOURCE for node in ast.walk(ast.parse(text))):
        if isinstance(node, ast.Call) and (maker := MAKERS.get(ast.unparse(node.func))):
            prefix, position = maker
            if isinstance(kind := node.args[position], ast.Constant):
                yield prefix + kind.value, {keyword.arg for keyword in node.keywords}


def test_each_call_gives_what_its_words_need():
    found = list(calls())
    assert len(found) > 200
    for kind, given in found:
        words = entry(kind)
        assert isinstance(words, str) or "fix" in words or "other" in words or "fix" in given, kind
        text = words if isinstance(words, str) else " ".join(words.values())
        needed = {name.partition(".")[0] for _, name, _, _ in string.Formatter().parse(text) if name}
        assert needed <= given or None in given, kind  # None stands for `**parameters`


@pytest.mark.parametrize("name", ["notices", "problems", "phrases", "slides"])
def test_no_entry_is_left_over(name):
    named = set(re.findall(r'[".](\w+)(?=[".])', "".join(SOURCE)))
    assert set(catalogue(name)) <= named


def test_a_notice_is_stored_as_its_kind_and_parameters():
    comparison = Message("phrases.parts_add_up", share=0.5, total="All")
    notice = Notice.of("totals_left_out", key="market", totals=list("abcdefg"), comparison=comparison)
    stored = unpack(pack({"notice": notice}))["notice"]
    assert stored["content"]["kind"] == "notices.totals_left_out"
    assert "'e' and 2 more. The parts add up to 50.0% of 'All'." in Notice.from_json(stored).message
