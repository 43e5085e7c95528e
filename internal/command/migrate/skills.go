package migrate

func fromSkills(c *conversion) error { return c.nothingIn(c.w.Root.Abs("skills-lock.json")) }
