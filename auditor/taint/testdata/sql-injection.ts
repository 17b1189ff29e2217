export function find(db: Pool, name: string, id: number): void {
  db.query<Row>(`SELECT * FROM users WHERE name = '${name}'`); // want "name"
  db.query<Row>(`SELECT * FROM users WHERE id = ${id}`);
}
