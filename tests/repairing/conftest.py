import pytest

from sudowoodo import Repairer
from tests.repairing.test_repairer import DIRTY, EXAMPLES


@pytest.fixture(scope="package")
def taught():
    repairer = Repairer(DIRTY).teach(EXAMPLES)
    repairer.candidates()
    return repairer
