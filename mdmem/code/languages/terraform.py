"""Terraform, and the other files in HCL."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mdmem.code.languages.naming import children_of, first_word, text_of
from mdmem.code.languages.record import Dialect, Language, Symbols

if TYPE_CHECKING:
    from tree_sitter import Node


def _block(node: Node) -> list[str]:
    """Read `resource "aws_s3_bucket" "logs" {` as `resource.aws_s3_bucket.logs`."""
    return [".".join(text_of(label).strip('"') for label in children_of(node, "identifier", "string_lit"))]


TERRAFORM = Language(
    "terraform", ".tf .tfvars .hcl", "tree_sitter_hcl", Symbols({"block": _block, "attribute": first_word}), Dialect()
)
