"""Update the catalogs in resources/locale from the source code, and list what needs translating."""

import sys
from argparse import ArgumentParser

from babel import localedata

from dicelab.i18n.catalog import find_catalog_codes, get_source_path
from dicelab.i18n.extraction import extract_messages, find_catalog_errors, update_catalog

_MAX_LISTED_ERRORS = 30


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", metavar="LANGUAGE", help="such as it or pt_BR (default: all)")
    codes = parser.parse_args().codes or find_catalog_codes()
    if unknown_codes := set(codes) - (set(localedata.locale_identifiers()) - {"en"}):
        parser.error(f"LANGUAGE must be a code such as it or pt_BR, not {', '.join(unknown_codes)}")
    template, error_count = extract_messages(), 0
    for code in codes:
        update_catalog(code, template)
        errors = find_catalog_errors(code, template)
        print(
            f"{get_source_path(code)}: {len(template) - len(errors)} of {len(template)} messages translated"
        )
        for error in errors[:_MAX_LISTED_ERRORS]:
            print(f"  {error}")
        if len(errors) > _MAX_LISTED_ERRORS:
            print(f"  and {len(errors) - _MAX_LISTED_ERRORS} more")
        error_count += len(errors)
    return 1 if error_count else 0


if __name__ == "__main__":
    sys.exit(main())
