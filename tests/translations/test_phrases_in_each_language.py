"""A phrase is wholly in the reader's language, with that language's plurals and numbers."""

import pytest

from app.foundation.phrases import Phrase, Wording, sentences


def say(phrase, language):
    return Wording(True, ("page",), language=language).say(phrase)


@pytest.mark.parametrize(("days", "words"), [("1", "1 день"), ("3", "3 дня"), ("30", "30 дней"), ("0.5", "0,5 дня")])
def test_a_stored_number_chooses_its_plural_and_is_written_locally(days, words):
    assert say(Phrase("ended_as_not_pulled", days=days), "ru") == f"Доставку никто не забрал за {words}."


def test_english_words_in_a_parameter_are_translated():
    refused = Phrase("connection_failed", cause="Connection refused", phase=Phrase("connecting"))
    assert say(refused, "ru") == "Ошибка при подключении: в соединении отказано"
    assert say(Phrase("not_found", name="subscription"), "ru") == "Нет подписки с таким ID."
    assert (
        say(Phrase("step_by_person", action="Retried", place="console", name="portal"), "zh") == "portal 已在控制台重试"
    )


def test_a_heartbeats_error_is_translated_with_the_causes_inside_it():
    held = "The topic {orders} waits. The schema registry at http://registry does not answer in time."
    translated = "Топик {orders} ждёт. Реестр схем http://registry не отвечает вовремя."
    assert say(Phrase("uncoded", text=held), "ru") == translated


def test_only_a_built_in_description_is_translated():
    assert say(Phrase("type_description", text="An order was paid."), "zh") == "订单已支付。"
    assert say(Phrase("type_description", text="An order was paid twice."), "zh") == "An order was paid twice."


def test_sentences_and_lists_are_joined_as_the_language_joins_them():
    assert say(sentences(Phrase("accepted"), Phrase("wait")), "zh") == "已接收。请稍候。"
    labels = tuple(Phrase("quoted_field", field=name) for name in ("protocol", "transform"))
    assert say(Phrase("keeps_old_settings", labels=labels), "ru").endswith("«Протокол» и «Преобразование».")


def test_a_field_of_an_expression_is_shown_as_it_must_be_typed():
    mistake = Phrase("field_in_other_case", document="the envelope", name="Data", field="data")
    assert say(mistake, "en") == "the envelope has no field Data; write data"
    assert say(mistake, "ru") == "в конверте нет поля Data; напишите data"
