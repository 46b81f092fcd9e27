"""Kibana's data views and dashboards, and their import."""
