if (size > 1) {
  small();
} else if (size > 1) { // want "earlier"
  large();
}

switch (code) {
  case 200: ok(); break;
  case 404: missing(); break;
  case 200: created(); break; // want "same value"
}
