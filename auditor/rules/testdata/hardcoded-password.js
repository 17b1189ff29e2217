const options = { user: "app", password: "plum-Kettle7" }; // want "password"
const dbPassword = process.env.DB_PASSWORD;

require("jsonwebtoken").sign(claims, "k3yb0ard-Cat-77"); // want "written in the code"
require("jsonwebtoken").sign(claims, key);

const auth = { user: "mailer", pass: "plum-Kettle7" }; // want "written in the code"
const step = { name: "blur", pass: "second-1" };
const rule = { token: "support.function.C99.c", regex: builtins };
