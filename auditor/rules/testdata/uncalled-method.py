class User:
    def is_admin(self):
        return self.role == "admin"

    def moved(self):
        self.moved = None

    @property
    def is_new(self):
        return True

    def check(self, text, out):
        if self.is_admin:  # want "not called"
            out.flush  # want "not called"
        elif not text.isdigit:  # want "not called"
            out.flush()
        if self.is_new:
            run(self.is_admin)
        if self.moved:
            self.moved()
