const a: boolean = (user.id as string) === user.id; // want "itself"
const b: boolean = user.id === other.id;
