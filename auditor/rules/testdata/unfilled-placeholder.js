function greet(name) {
  console.log(`Hello, ${name}`, "echo ${HOME}");
  return "Hello, ${name}"; // want "name is not filled in"
}
