async def main(bot):
    print(bot.account, "plays", bot.name)
