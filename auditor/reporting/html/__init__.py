"""The HTML report. Its templates, styles and script are in `reports/html`."""
