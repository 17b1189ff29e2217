if (kind === "a" || "b") run(); // want "always true"
if (kind !== 1 || kind !== 2) run(); // want "always true"
const name = given || "anonymous";

if (user.role = "admin") run(); // want "assigns"
if ((found = next())) run();
show(items === []); // want "equals nothing else"
show(typeof items === undefined); // want "typeof never gives"
show(typeof items === "array"); // want "typeof never gives"
show(typeof items === "undefined", typeof items === wanted);

show(!key in table); // want "key true or false"
show(!(key in table));

const checks = [(name) => name !== "" || "required", (word) => word === "yes" || "Required"];
const confirm = (word) => word === "delete" || "type the word";
const isStaff = (role) => role === "Admin" || "Owner"; // want "always true"
