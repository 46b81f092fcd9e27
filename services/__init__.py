"""What runs beside the cascade: rulings, export, dead letters and Kibana."""
