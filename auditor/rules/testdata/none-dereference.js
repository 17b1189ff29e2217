function wrongOperator(user) {
  return user === null && user.active; // want "user is null here"
}

async function setInATry(url) {
  let reply;
  try {
    reply = await fetch(url);
  } catch (error) {
    console.error(error);
  }
  return reply.status; // want "handler at line 9"
}

function setInOneArm(key) {
  let user = null;
  if (key) user = load(key);
  return user.name; // want advice "test at line 17"
}

function quiet(user, options, kind) {
  if (user == null) user?.greet(user.name);
  if (options === undefined) options ??= {};
  let finish;
  const done = new Promise((resolve) => (finish = resolve));
  finish();
  let shape;
  switch (kind) {
    case "round":
      shape = circle();
      break;
    case "square":
      shape = square();
  }
  let none = null;
  for (const key in none) show(key);
  let first = null;
  for (const make of MAKERS) first ||= make();
  if (kind) show(first.name);
  return [options.size, done, shape.area];
}

function setByAClass() {
  let reveal;
  class Box {
    static {
      reveal = (box) => box;
    }
  }
  return reveal(new Box());
}

var settings = null;
loadFromAnotherScript();
settings.ready = true; // want advice "settings is null"

function placeComesFirst(owner) {
  let held;
  (held = owner.part).total = held.count;
}

function notedThenChecked(user, form) {
  if (user === null) form.errors.user = "missing";
  form.validate();
  return user.name;
}
