from sudowoodo import read_table
from sudowoodo.bundled import SAMPLES
from sudowoodo.columns.sources import read_collection


def test_the_answers_name_each_column_of_the_sample_once():
    columns, skipped = read_collection(SAMPLES / "columns" / "tables.zip")
    answers = read_table(SAMPLES / "columns" / "types.csv")
    assert not skipped
    assert (answers.table + ":" + answers.column).tolist() == columns.index.tolist()
