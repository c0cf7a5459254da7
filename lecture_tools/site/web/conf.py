"""Sphinx's settings for `lecture site`."""

from lecture_tools.notebook.files import course_title

project = html_title = course_title()
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.githubpages"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
mathjax_path = "mathjax/tex-svg-full.js"  # One file that needs no fonts.
highlight_language = "none"

default_role = "code"  # Docstrings quote names with single backticks.
add_module_names = False
toc_object_entries_show_parents = "hide"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True

html_theme = "sphinx_book_theme"
html_static_path = ["static"]
html_css_files = ["fonts.css", "site.css"]
html_js_files = ["sliders.js", "page.js"]
templates_path = ["templates"]
html_context = {"default_mode": "auto"}
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "back_to_top_button": False,  # On a phone it covers the text and the practice page's buttons.
    "footer_content_items": [],
    "navbar_persistent": [],
}
