function find(db, name, id) {
  db.query(`SELECT * FROM users WHERE name = '${name}'`); // want "name"
  db.query("SELECT * FROM users WHERE id = " + id); // want "id"
  db.query("SELECT * FROM users WHERE id = $1", [id]);
  db.query(sql`SELECT * FROM users WHERE id = ${id}`);
  db.query(`SELECT * FROM users WHERE id = ${Number(id)}`);
}

function later(db, name) {
  return new Promise((done) => db.all(`SELECT * FROM users WHERE name = '${name}'`, done)); // want "name"
}
