[10, 9, 1].sort(); // want "as text"
parts.map(Number).sort(); // want "as text"
users.sort((a, b) => a.age > b.age); // want "never says"
users.sort((a, b) => (a.age > b.age ? 1 : -1));
["b", "a"].sort();
