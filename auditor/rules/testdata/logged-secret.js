console.log("login", user.password); // want "written to the log"
console.log("password", user.password.length);
