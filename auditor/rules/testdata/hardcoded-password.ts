export class Database {
  private readonly password: string = "plum-Kettle7"; // want "password"
  private readonly adminPassword: string = process.env.ADMIN_PASSWORD!;
}
interface Login { password: string }
