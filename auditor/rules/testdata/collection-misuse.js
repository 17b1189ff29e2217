if (roles.indexOf(role)) allow(); // want "gives -1"
if (roles.indexOf(role) >= 0) allow();
if (users.filter((u) => u.active)) allow(); // want "even when empty"
parts.map(parseInt); // want "radix"
users.map((u) => { u.name; }); // want "returns nothing"
function find(users, id) {
  users.forEach((u) => {
    if (!u.id) return;
    if (u.id === id) return u; // want "forEach ignores"
  });
  return null;
}
