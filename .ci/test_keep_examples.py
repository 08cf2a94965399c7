"""Which examples are kept from each kind of file."""

from keep_examples import examples, extended

PAGE = """
```sh
cargo test
life run glider -o a.rle   # a comment
life search --period 3 --size 6x6   # none
```

```console
$ life identify a.rle
life is in this output
$ cat a.rle
$ life search --period 3 --size 5x5
none: there is no such pattern
```
"""
CALLS = """life run glider -o a.rle
life search --period 3 --size 6x6   # none
life identify a.rle
life search --period 3 --size 5x5   # none
"""


def test_a_page_gives_its_commands_without_their_output() -> None:
    assert extended("", "v1", "docs/guide.md", PAGE) == f"\n## docs/guide.md in v1\n\n```sh\n{CALLS}```\n"


def test_a_command_is_kept_once_for_each_page() -> None:
    kept = extended("", "v1", "docs/guide.md", PAGE)
    assert extended(kept, "v2", "docs/guide.md", PAGE) == kept
    assert extended(kept, "v2", "README.md", PAGE).count(CALLS) == 2


def test_a_program_is_kept_whole_and_a_source_file_for_its_rustdoc() -> None:
    source = "//! ```\n//! let one = 1;\n//! ```\nfn main() {}\n"
    assert list(examples("examples/first.rs", source)) == [("rust", source)]
    assert list(examples("examples/first.py", "print(1)\n")) == [("python", "print(1)\n")]
    assert list(examples("crates/lifework-search/src/lib.rs", source)) == [("rust", "let one = 1;\n")]
