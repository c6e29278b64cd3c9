rootProject.name = "account"
