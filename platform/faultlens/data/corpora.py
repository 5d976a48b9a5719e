"""The public corpora that can be named as DATA, and whose work they are."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Corpus:
    credit: str
    licence: str
    repository: str
    """On GitHub."""
    commit: str
    files: dict[str, str]
    """Each file's path in the repository, and its SHA-256."""


CORPORA = {
    "lercause": Corpus(
        "Sentences of nuclear Licensee Event Reports, by Kim et al. (2024)",
        "MIT",
        "Jinmok2/LERCause",
        "65c6febb34c48b046d7f13ffcdbbe0cb12351b42",
        {
            "ler_data.zip": ("c73e6ec1b92ab31093ca8cd2810c8993cd8a423fb81ff5cd8c3b753908faab5b"),
        },
    ),
    "mwo2kg": Corpus(
        "Maintenance work orders, by the UWA NLP-TLP group",
        "Apache-2.0",
        "nlp-tlp/mwo2kg-and-echidna",
        "96fc4477ea43a4bfd768430da386008b8803f1d1",
        {
            "mwo2kg/sample_data/processed/train.txt": (
                "fa64276a63e35d5c61b11a932032ff164e2e06264783f3a490cf0b82524aad29"
            ),
            "mwo2kg/sample_data/processed/dev.txt": (
                "13aa5297588f157486f44f2e0900e05b2a555dea1923b0cb0408fcdde4a2f2cc"
            ),
            "mwo2kg/sample_data/processed/test.txt": (
                "15413f2d365ffd7ef7557df668c1ab929100b7fbf0ef4820a65575e17bfb2e66"
            ),
        },
    ),
    "maintie": Corpus(
        "MaintIE work orders, by the UWA NLP-TLP group",
        "MIT",
        "nlp-tlp/maintie",
        "825e7710e4129598da997276a38b3cb40b200bc2",
        {
            "data/gold_release.json": (
                "ef811cf4ffd0c90e6a13b1369e24e9d1d08f9a294d873ab4fb1a580096d7d6e0"
            ),
        },
    ),
    "resume": Corpus(
        "Chinese résumés, by Zhang and Yang (2018)",
        "none stated",
        "luopeixiang/named_entity_recognition",
        "8073771816613d84274e7528e07026f620041558",
        {
            "ResumeNER/train.char.bmes": (
                "93b9bb0be5dd4730121587f9dc1378de3fbbe55cba1c575edec271f822c27be7"
            ),
            "ResumeNER/dev.char.bmes": (
                "1b0d67153e6e8543e9444936ed1b107bd843078c282533898085e1a9aa293952"
            ),
            "ResumeNER/test.char.bmes": (
                "c4a9f42622819a4b59f66e184d446ebfa89b2f1dbba06e11d70675e59fe7e79b"
            ),
        },
    ),
    "weibo": Corpus(
        "Chinese social media, by Peng, He and Dredze",
        "CC BY-SA 3.0",
        "hltcoe/golden-horse",
        "7a73c08e45ed94312af4ef2d97cc35a47d029e99",
        {
            "data/weiboNER_2nd_conll.train": (
                "4e8954c54ab33b0afc9a8abb85715c47422645cc6d1b49fdb24540f4a427e997"
            ),
            "data/weiboNER_2nd_conll.dev": (
                "e72730d83aac680505280b6301c879b3ba470d29ac308979d48cdc58ee4907cc"
            ),
            "data/weiboNER_2nd_conll.test": (
                "faaf6c0ebde5348b935cfd5c89f0f22c9e0779d60667d8b5efbc647b6707d50e"
            ),
        },
    ),
    "msra": Corpus(
        "Chinese news, by Microsoft Research Asia (SIGHAN 2006)",
        "its owner's terms",
        "zhooufeng/Data",
        "5336c7962aa05bb4ee356707a8f44cb087baaa01",
        {
            "MSRA.zip": ("03f6eaf5d146b9f37f19e2e016b4ee9802dd6664f8d68f68baf0aa687ba3a3bf"),
        },
    ),
    "zh-faults": Corpus(
        "Chinese vehicle and grid fault reports, from a CCF BDCI contest",
        "none stated",
        "taishan1994/BERT-BILSTM-CRF",
        "c18fda208a70925928dd58e889f38328315be606",
        {
            "data/dgre/ner_data/train.txt": (
                "d5b5481daad28ff39cb624a393e149c68321c01c48b19fac62e445f9fd8fe523"
            ),
            "data/dgre/ner_data/dev.txt": (
                "a461e4adf96b708e340486299551e624a80b21737924b41add7185ef4989e2ac"
            ),
        },
    ),
    "zh-substation": Corpus(
        "Chinese substation rules, published by bupt-mmai",
        "none stated",
        "bupt-mmai/electric-power",
        "3843c74646e785c7071dd70738f64dee933da695",
        {
            "ner-data/train.txt": (
                "968d9329848a80581ff2034ba45f96006f6266568ad5b75bdf323004cf6d8d85"
            ),
            "ner-data/dev.txt": (
                "4607691bc1a8f993da7a2603c7f67d68bf633c495e5243f031b5a63988b4f0bd"
            ),
        },
    ),
}
