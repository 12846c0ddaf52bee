"""The programs behind the embedded servers, fetched on first use into the user's cache folder."""
