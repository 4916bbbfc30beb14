"""The script that AppTest runs. A server calls `main` itself."""

from app import main

if __name__ == "__main__":
    main()
