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

function leavesOnlySometimes(size, strict) {
  if (size > 5) if (strict) return 1;
  if (size > 10) return 2;
}
