import itertools
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from visitant.errors import VisitantError
from visitant.people.names import clean_id, clean_name, ids_for
from visitant.text import printable


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("Ada Lovelace", "ada-lovelace"),
        ("Seán O’Brien", "sean-obrien"),
        ("Søren Łęcki-Straße", "soren-lecki-strasse"),
        ("Işık", "isik"),
        ("李明", "person-[0-9a-f]{6}"),
        ("Иван 2", "2-[0-9a-f]{6}"),
        ("../..", "person-[0-9a-f]{6}"),
    ],
)
def test_the_id_made_from_a_name(name, pattern):
    assert re.fullmatch(pattern, next(ids_for(name)))


@given(st.text(max_size=200))
def test_any_name_has_distinct_valid_ids_whatever_its_unicode_form(name):
    ids = list(itertools.islice(ids_for(name), 4))
    assert [clean_id(each) for each in ids] == ids
    assert len(set(ids)) == 4
    assert next(ids_for(unicodedata.normalize("NFD", name))) == ids[0]


def test_names_are_tidied_but_keep_the_joiners_that_scripts_need():
    assert clean_name("\ufeff Jose\u0301\u00a0\t Ruiz\u200b\n") == "José Ruiz"
    assert clean_name("علی\u200cرضا") == "علی\u200cرضا"


@pytest.mark.parametrize("name", ["", " _ ", "a" * 201, "Ada\x1b[2J", "Ada\0", "Jos\udce9"])
def test_what_is_no_name(name):
    with pytest.raises(VisitantError):
        clean_name(name)


@given(st.text(st.characters(max_codepoint=0xFF)))
def test_printable_text_has_no_control_characters(text):
    assert "Cc" not in map(unicodedata.category, printable(text))
