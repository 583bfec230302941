class TokenService:
    def issue(self, user):
        return {"user": user, "minutes": 15}
