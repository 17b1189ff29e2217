package fixture

import "fmt"

const table = "users"

func find(db DB, name string, id int) {
	db.Query(fmt.Sprintf("SELECT * FROM users WHERE name = '%s'", name)) // want "name"
	db.ExecContext(ctx, "DELETE FROM users WHERE name = '"+name+"'")     // want "name"
	db.Query("SELECT * FROM "+table+" WHERE name = ?", name)
	db.Query(fmt.Sprintf("SELECT * FROM users WHERE id = %d", id))
}
