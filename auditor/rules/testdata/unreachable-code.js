function hoisted(kind) {
  switch (kind) {
    case 1:
      return helper();
      break;
  }
  return helper();
  function helper() {}
}

function late() {
  throw new Error("no");
  cleanUp(); // want "never runs"
}

function keepsItsShape(object) {
  return object;
  eval(object);
}
