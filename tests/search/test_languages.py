"""Words as people write them, in a store that mixes languages and has no setting for that."""

import pytest

from mdmem import Store
from tests.support import Repo

NOTES = {
    "de": ("Verbindungen werden wiederverwendet", "Die Datenbankverbindung ist teuer, und der Server hat nur wenige."),
    "fr": ("L'authentification est déployée", "Nous reconstruisons l’index après les migrations, avec des journaux."),
    "es": ("Las transacciones fallidas", "Los pagos se reintentan cuando la conexión con el banco se pierde."),
    "it": ("Le fatture dell'archivio", "Non sono cancellate dopo la scadenza, ma vengono salvate per dieci anni."),
    "pt": ("As notificações são enviadas", "Os usuários não recebem mensagens durante a noite."),
    "nl": ("Wachtwoorden worden niet opgeslagen", "Het systeem bewaart alleen een afgeleide van de sleutels."),
    "sv": ("Nycklarna byts varje månad", "Det är för att de gamla inte ska läcka."),
    "fi": ("Laskut lähetetään yöllä", "Se on nopeampaa, koska palvelimella ei ole silloin kuormaa."),
    "pl": ("Zamówienia są archiwizowane", "Nie usuwamy ich, bo klienci mogą do nich wrócić."),
    "tr": ("Oturumlar Redis'te saklanır", "Bu daha hızlı ve sunucular için çok güvenli."),
    "id": ("Pengguna dapat membaca laporan", "Data yang lama tidak dihapus dari sistem ini."),
    "el": ("Οι κωδικοί λήγουν", "Οι χρήστες πρέπει να τους αλλάζουν κάθε μήνα."),
    "ar": ("المُستخدِمون والملفات", "يتم حفظ الملفات في الخادم"),
    "he": ("שָׁלוֹם לכל המשתמשים", "הקבצים נשמרים בשרת"),
    "hi": ("लड़कियाँ किताबें पढ़ती हैं", "यह एक नियम है"),
    "en": (
        "Workers die when OAuth2 is down",
        "They run on Postgres16 and log4j2, and `??` is not what we use for the default.",
    ),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("languages") / "shop")
    for code, (title, body) in NOTES.items():
        repo.note(code, body, id=code * 3, title=f'"{title}"')
    return Store.open(repo.root)


def found(store, query, **options):
    return [hit.memory.id[:2] for hit in store.search(query, **options)]


@pytest.mark.parametrize(
    ("query", "code"),
    [
        *((query, "de") for query in ("Verbindung", "Datenbank", "wiederverwenden")),
        *((query, "fr") for query in ("index", "authentification", "déployer", "deployee", "journal")),
        *((query, "es") for query in ("transacción", "reintentar", "conexiones")),
        *((query, "it") for query in ("fattura", "archivio", "cancellare")),
        *((query, "pt") for query in ("enviar", "receber", "usuário")),
        *(("wachtwoord", "nl"), ("nycklar", "sv"), ("palvelimen", "fi"), ("zamówienie", "pl")),
        *(("oturum", "tr"), ("redis", "tr"), ("baca", "id"), ("κωδικός", "el"), ("किताब", "hi")),
        *(("مستخدم", "ar"), ("خادم", "ar"), ("שלום", "he"), ("משתמש", "he"), ("השרת", "he")),
        *((query, "en") for query in ("oauth", "OAuth", "OAUTH", "postgres", "Postgres", "postgres16", "log4j")),
    ],
)
def test_a_word_finds_its_other_forms(store, query, code):
    assert found(store, query) == [code]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Warum ist die Datenbankverbindung teuer?", "Datenbankverbindung teuer"),
        ("pourquoi nous reconstruisons les index", "reconstruisons index"),
    ],
)
def test_stop_words_neither_match_nor_lower_the_score(store, question, words):
    asked, plain = store.search(question, explain=True), store.search(words, explain=True)
    assert [hit.memory.id for hit in asked] == [hit.memory.id for hit in plain]
    assert asked.hits[0].explanation["missing"] == []
    assert asked.hits[0].explanation["bm25"] == plain.hits[0].explanation["bm25"]


def test_one_languages_stop_word_is_anothers_subject(store):
    assert found(store, "why do workers die")[0] == "en"
    assert "die" in store.search("workers die", explain=True).hits[0].explanation["terms"]
    assert "de" in found(store, "der")


def test_another_form_is_highlighted(store):
    (passage,) = store.search("conexiones").hits[0].passages
    assert [passage.text[start:end] for start, end in passage.highlights] == ["conexión"]


def test_a_query_of_symbols_is_told_that_they_are_not_searched(store):
    assert "Symbols are not searched" in store.search("??").hints[0]


def test_a_longer_word_is_hinted_at_where_its_language_is_unknown(repo):
    repo.note("a", "Datenbankverbindung")
    assert "Datenbank*" in repo.store.search("Datenbank").hints[0]


def test_a_word_that_no_memory_has_is_tried_under_its_other_names(repo):
    repo.note("orders", "We need transactions.", title="Orders live in MariaDB")
    repo.note("cluster", "One for each region.", title="We run on k8s")
    assert (repo.titles("which database"), repo.titles("kubernetes")) == (["Orders live in MariaDB"], ["We run on k8s"])
    assert repo.titles('"database"') == []
    repo.note("backups", "Nightly.", title="Database backups")
    assert (repo.titles("database"), len(repo.titles("which database"))) == (["Database backups"], 2)


def test_a_noun_finds_its_phrasal_verb_and_a_name_its_version(repo):
    repo.note("a", "They are TLSv1.3 only.", title="Deploys are rolled back by hand")
    assert [repo.store.search(query).total for query in ("rollback", "tls", "backup")] == [1, 1, 0]


def test_a_stray_foreign_word_does_not_make_a_large_store_foreign(repo):
    for number in range(120):
        repo.note(f"n{number}", title=f"Release {number} is out")
    repo.note("stray", title="De-duplicate headers")
    repo.note("german", "Wir schließen sie nach einer Minute.", title="Die Verbindung wird nicht gehalten")
    assert repo.titles("Verbindungen") == ["Die Verbindung wird nicht gehalten"]
    # In a store with French or Spanish in it, these two would be stop words.
    assert "de" in repo.store.search("de la headers", explain=True).to_dict()["results"][0]["explain"]["terms"]
