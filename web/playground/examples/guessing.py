import random

secret = random.randint(1, 100)
print("I have thought of a number from 1 to 100.")

for attempt in range(1, 8):
    answer = input(f"Guess {attempt} of 7: ")
    if not answer.strip().isdecimal():
        print("That is not a number.")
    elif int(answer) == secret:
        print("Right!")
        break
    else:
        print("Higher." if int(answer) < secret else "Lower.")
else:
    print(f"It was {secret}.")
