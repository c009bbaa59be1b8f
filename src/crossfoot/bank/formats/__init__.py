"""One reader a format. Each takes booked entries only, and checks the file against its own controls."""
