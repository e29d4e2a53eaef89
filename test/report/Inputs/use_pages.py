"""Uses the pages in pages/ in a browser."""

import access
import index_page
import module_page
from browser import run_tests

run_tests(module_page, index_page, access)
