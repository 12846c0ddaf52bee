"""What the console and the portal share: layout, forms, and the guards around every page."""
