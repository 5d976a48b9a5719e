import pytest

from faultlens.encoding.words import Vocabulary
from faultlens.models.checkpoints import locate
from faultlens.models.pretrained import load_vocabulary


@pytest.fixture(scope="session", params=["bert", "xlnet", "roberta", "learned"])
def vocabulary(request) -> Vocabulary:
    """Each kind of tokenizer: WordPiece, Unigram, byte pairs and whole words."""
    if request.param == "learned":
        return Vocabulary.learn(["The pump 泵, the valve."] * 2)
    return load_vocabulary(locate(str(request.getfixturevalue(f"tiny_{request.param}"))))
