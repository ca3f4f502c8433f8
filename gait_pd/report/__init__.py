"""The assessment store, the report and the operator's page."""
