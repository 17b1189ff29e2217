const options: AgentOptions = { rejectUnauthorized: false }; // want "certificate is not checked"
interface Lax { rejectUnauthorized: false }
