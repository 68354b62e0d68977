"""Reading the record: measures, intervals, agreement, dashboards and reports."""
